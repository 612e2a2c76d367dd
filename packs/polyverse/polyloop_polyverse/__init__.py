"""The polyverse model for polyloop.

Copyright 2022 Georgia Tech Research Corporation, Atlanta, Georgia 30332-4024. All Rights Reserved.
The model derives from the polyVERSE tables, and comes under their licence, with no warranty.
"""

from pathlib import Path

MODEL = Path(__file__).with_name("polyverse.polyloop")

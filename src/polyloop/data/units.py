"""Units of measurement, as they are written in titles and behind numbers."""

import re
import unicodedata

_BRACKETED = re.compile(r"[(\[](.+)[)\]]$")
_ONE_UNIT = (
    r"(?:[°º]|deg ?)[CFK]?|oC|[℃℉‰KCFÅM1]|(?:wt|mol|vol)?\.? ?%"
    r"|[kMGm]?(?:Pa|Da|Hz|eV|J|W|V|S|N|mol|g|L|l)"
    r"|[nµμmcd]?m|s|min|h|cc|ppm|phr|bar|atm|cP|[Bb]arrer|meq|a\.u\."
)
_KNOWN_UNIT = re.compile(
    rf"[(\[].*[)\]]|(?!1$)(?:(?:{_ONE_UNIT})[-−⁻^]{{0,2}}[1-3¹²³]?[ /·*()]{{0,2}}){{1,5}}"
)
_DEGREES = re.compile(r"^(?:[°ºo]|deg)? ?([CF])$")


def unit_in_title(title: str) -> str:
    """Return the unit in brackets at the end of a title such as "Tg (K)", or ""."""
    return found[1] if (found := _BRACKETED.search(title)) else ""


def without_unit(title: str) -> str:
    """Return a title such as "Tg (K)" without its unit, or whole if the brackets hold no unit."""
    unit = unit_in_title(title)
    return title[: -len(unit) - 2].rstrip() or title if unit and is_unit(unit) else title


def is_unit(text: str) -> bool:
    """Tell whether a text is made of common units, or stands in brackets."""
    return len(text) <= 30 and bool(_KNOWN_UNIT.fullmatch(text))


def plain_unit(unit: str) -> str:
    """Write degrees, which are typed in many ways, as °C or °F."""
    return _DEGREES.sub(r"°\1", unit.replace("℃", "C").replace("℉", "F"))


def same_unit(first: str, second: str) -> bool:
    """Compare two units, ignoring spaces, raised digits and how degrees are typed."""
    one, other = (unicodedata.normalize("NFKC", plain_unit(unit)) for unit in (first, second))
    return one.replace(" ", "") == other.replace(" ", "")


def is_temperature_unit(unit: str) -> bool:
    """Tell whether a unit is K, °C or °F."""
    return plain_unit(unit) in ("K", "°C", "°F")

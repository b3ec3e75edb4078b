"""What stands for the link of a point. A new kind is a module with a `Link`, and a line in `LINKS`."""

from lhgudhi.links.base import Link
from lhgudhi.links.rips import RipsLink

LINKS: dict[str, type[Link]] = {
    "rips": RipsLink,
}

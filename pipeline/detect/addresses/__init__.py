"""Street addresses. The city, region and country stay; the postcode, village, street, house and flat go."""

from pipeline.detect.addresses.cell import find_in_cell, find_labelled
from pipeline.detect.addresses.scan import find

__all__ = ["find", "find_in_cell", "find_labelled"]

"""The internal passport: a series of four digits and a number of six (Government decree 2267 of 2023)."""

import re

_BETWEEN = r"_{0,12}[ ,.:;\n№#/–—-]{0,5}(?:(?:номер|ном|no|nr|n|number)(?: паспорта)?[ .:°º№\n]{0,4})?_{0,12}"
SHAPE = re.compile(
    rf"(?:[0-9]{{2}}(?: | ?[-–/] ?)?[0-9]{{2}}{_BETWEEN}"
    rf"[0-9]{{3}}(?: | ?[-–] ?)?[0-9]{{3}}|[0-9](?: ?[0-9]){{9}})(?![0-9])"
)
PRINTED = re.compile(
    r"(?!20[0-3][0-9] [0-9])(?:[0-9]{2} ?[0-9]{2}(?: | ?№ ?)|[0-9]{2} [0-9]{2} ?[-–—/] ?)"
    r"[0-9]{6}(?<!000)(?![0-9]|[.,][0-9])"
)
# The passport for travel abroad: a series of two digits and a number of seven.
FOREIGN = re.compile(r"[5-7][0-9](?: | ?№ ?)[0-9]{7}(?<!000)(?![0-9]|[.,][0-9])")
UNIT_CODE = re.compile(r"[0-9]{3} ?[–-]? ?[0-9]{3}(?![0-9])")

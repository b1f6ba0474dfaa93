"""Add up the dice in a photo.

python examples/read_photo.py photo.jpg
"""

import sys

import dicecam

if len(sys.argv) != 2:
    sys.exit("Give the name of a photo.")
try:
    reading = dicecam.read(sys.argv[1])
except dicecam.DicecamError as error:
    sys.exit(str(error))

values = sorted(die.value for die in reading.dice)
print(*values, "=", sum(values))
if not reading.sure:
    print("Not sure.", reading.reason)

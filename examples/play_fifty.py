"""Keep the score of Fifty from a camera or a film.

python examples/play_fifty.py webcam
"""

import sys

import dicecam

if len(sys.argv) != 2:
    sys.exit("Give a source: webcam, picamera or a film.")
game = dicecam.new_game("fifty", ["Ann", "Ben"])
try:
    for seen in dicecam.throws(sys.argv[1], dice=2, questions=True):
        if isinstance(seen, dicecam.Question):
            print("Not sure.", seen.reason)
            continue
        game = game.apply(dicecam.Roll(seen.values))
        print(seen.values, game.scores)
        if game.over:
            print(*game.winners, "won!")
            break
except dicecam.DicecamError as error:
    sys.exit(str(error))

"""What the tracker knows about dice, hands and pictures. The costs are fitted, and are in `fitted.py`.

Times are seconds on the frames' own clock, and distances are in die widths.
"""

# Times
ROUNDING_S = 0.01  # Two times that are closer than this belong to one frame.
STILL_S = 0.06  # A die that balances on an edge does not keep still for longer than this.
REREAD_S = 0.08  # After this long a frame has other noise, so it is worth reading a die again.
REPEAT_S = 0.13  # A camera that repeats a frame gives a new one within this time.
CALM_S = 0.15  # Whatever has not moved for this long has stopped. No hand lifts and drops a die so quickly.
HAND_WAIT_S = 0.3  # A hand takes this long to leave the tray, or to reach into it.
FLIGHT_S = 0.5  # This passes between a throw's first touch of the floor and the rest of its first die.
HELD_WAIT_S = 0.6  # Fingers that hold a die tremble within this time.
TOGETHER_S = 0.8  # The dice of one throw come to rest within this time of each other, unless one spins.
QUICKEST_THROW_S = 0.9  # No hand picks a die up and throws it, so that it rests, in less.
HOVER_S = 2.0  # A hand that has thrown moves off its dice within this time.
LATE_DIE_S = 4.0  # It takes this long to fetch a die from the floor, or to notice one left in the hand.
SPIN_S = 6.0  # No die spins for longer.

# Distances
EXACT_PLACE = 0.12  # Two sure readings of a die that has not moved are at most this far apart.
MIDDLE = 0.3  # Whatever shows this near a die's centre is on the die, and not beside it.
SAME_PLACE = 0.35  # Readings of one die stray this far if the camera shakes or the light changes.
ROUGH_PLACE = 0.52  # A doubtful reading strays this far.
ONE_PLACE = 0.65  # Two dice can't lie closer than this, even in a steep view.
SIDE_REACH = 0.8  # In a steep view, the middle of a die's side is this far from the middle of its top.
QUARTER_TURN = 1.1  # A die that tips onto its next face moves this far.
TOUCHING = 1.2  # A finger or another die that is this near a die's centre may be touching it.
NEAR = 1.5  # Fingers that turn or nudge a die move it by less than this.
FLIGHT_REACH = 1.9  # A die that is only shaken, together with its shadow, reaches less far from its centre.
FLIGHT_SPEED = 30  # In die widths a second. A die that can be seen in flight goes no faster.

# Shares
FORESHORTENED = 0.68  # A face that is narrower than this share of the others is the side of a leaning die.
HOVER_SHARE = 0.6  # An arm that shows less than this share of its greatest area has drawn back.
RELIT = 3.0  # No lamp or shadow makes a die more than so many times brighter or darker.
BLANK_CONTRAST = 0.25  # A place with less than this share of a die's contrast is bare floor.

# Templates. Pixels are the template's own.
TEMPLATE_PX = 20  # This many pixels across show every pip.
TEMPLATE_WIDTH = 1.1  # In die widths, so that it takes in the face's outline.
TEMPLATE_BLUR_PX = 0.7  # This much blur makes a face look the same in any focus.
SEARCH_PX = 3  # The reader's centre of a die strays this far.
WIDE_SEARCH_PX = 4  # It strays this far under a hand-held camera.

# The least correlation of a template with a later picture of the same face:
ROUGH_MATCH = 0.5  # when half of the face is hidden,
SAME_FACE_MATCH = 0.75  # in other light or focus,
AT_REST_MATCH = 0.85  # one frame apart,
JUST_RESTED_MATCH = 0.92  # one frame apart, if it has truly stopped and is not balanced on an edge,
MISREAD_MATCH = 0.975  # and to overrule a sure reading of another value, as a four is so like a five.
PLAINLY_SAME = 0.5  # Another die seldom has an association cost below this by chance.

# Votes
QUICK_READS = 4  # A doubt that outlasts this many readings is asked about.
MAJORITY = 0.75  # This share of a die's sure readings must agree, since a finger's edge can spoil one.
BEYOND_DOUBT = 0.98  # One reading with this much confidence needs no second.

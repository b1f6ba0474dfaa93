"""What the tracker knows about dice, hands and pictures. The costs are fitted, and are in `fitted.py`.

A name that ends in `_S` is in seconds on the frames' own clock, and one in `_WIDTHS` is in die widths.
"""

# Times
ROUNDING_S = 0.01  # Two times that are closer than this belong to one frame.
STILL_S = 0.06  # A die that balances on an edge does not keep still for longer than this.
REREAD_S = 0.08  # After this long a frame has other noise, so it is worth reading a die again.
REPEAT_S = 0.13  # A camera that repeats a frame gives a new one within this time.
CALM_S = 0.15  # Whatever has not moved for this long has stopped. No hand lifts and drops a die so quickly.
HAND_WAIT_S = 0.3  # A hand takes this long to leave the tray, or to come into it.
FLIGHT_S = 0.5  # This passes between a throw's first touch of the floor and the rest of its first die.
LAY_S = 0.55  # Fingers need at least this long to bring one more die from the palm and lay it down.
HELD_WAIT_S = 0.6  # Fingers that hold a die tremble within this time.
TOGETHER_S = 0.8  # The dice of one throw come to rest within this time of each other, unless one spins.
QUICKEST_THROW_S = 0.9  # No hand picks a die up and throws it, so that it rests, in less.
HOVER_S = 2.0  # A hand that has thrown moves off its dice within this time.
LATE_DIE_S = 4.0  # It takes this long to fetch a die from the floor, or to notice one left in the hand.
SPIN_S = 6.0  # No die spins for longer.

# Distances
UNMOVED_WIDTHS = 0.12  # Two sure readings of a die that has not moved are at most this far apart.
MIDDLE_WIDTHS = 0.3  # Whatever shows this near a die's centre is on the die, and not beside it.
SHAKEN_WIDTHS = 0.35  # Readings of one die stray this far if the camera shakes or the light changes.
DOUBTFUL_WIDTHS = 0.52  # A doubtful reading strays this far from the die's centre.
CLOSEST_WIDTHS = 0.65  # The centres of two dice can't be closer than this, even in a steep view.
SIDE_WIDTHS = 0.8  # In a steep view, the middle of a die's side is this far from the middle of its top.
TIP_WIDTHS = 1.1  # A die that tips onto its next face moves this far.
TOUCHING_WIDTHS = 1.2  # A finger or another die that is this near a die's centre may be touching it.
NEAR_WIDTHS = 1.5  # Fingers that turn or nudge a die move it by less than this.
FLIGHT_WIDTHS = 1.9  # A die that is only shaken stays, with its shadow, within this distance of its centre.
FLIGHT_WIDTHS_PER_S = 30  # A die that can be seen in flight goes no faster.

# Shares and ratios
FORESHORTENED = 0.68  # A face that is narrower than this share of the others is the side of a leaning die.
HOVER_SHARE = 0.6  # An arm that shows less than this share of its greatest area has drawn back.
DRIFT_SHARE = 0.3  # Fingers that lay a die stop within this share of their way from where a frame shows them.
CLEAN_TIP_SHARE = 0.05  # A die that tips cleanly over an edge is less askew than this, which is 6 degrees.
RELIGHT_RATIO = 3.0  # No lamp or shadow makes a die more than so many times brighter or darker.
BLANK_CONTRAST = 0.25  # A place with less than this share of a die's contrast is bare floor.

# Templates, in their own pixels
TEMPLATE_PX = 20  # This many pixels across show every pip.
TEMPLATE_WIDTHS = 1.1  # A template of this width takes in the face's outline.
TEMPLATE_BLUR_PX = 0.7  # This much blur makes a face look the same in any focus.
SEARCH_PX = 3  # The reader's centre of a die strays this far.
WIDE_SEARCH_PX = 4  # The reader's centre of a die strays this far under a hand-held camera.

# Correlations of a die's template with a later picture, from -1 to 1
ROUGH_MATCH = 0.5  # A face that is half hidden still matches this well.
SAME_FACE_MATCH = 0.75  # A face in other light or focus still matches this well.
AT_REST_MATCH = 0.85  # A die that is not spinning matches this well from one frame to the next.
JUST_RESTED_MATCH = 0.92  # A die that is still balanced on an edge matches less well than this.
MISREAD_MATCH = 0.975  # A four matches a five almost this well, so it takes more to overrule a sure reading.
PLAIN_MISMATCH = 0.5  # By chance, another die seldom has a lower `Follower.mismatch` than this.

# Votes
QUICK_READS = 4  # A doubt that outlasts this many readings is asked about.
MAJORITY = 0.75  # This share of a die's sure readings must agree, since a finger's edge can spoil one.
BEYOND_DOUBT = 0.98  # One reading with this much confidence needs no second.

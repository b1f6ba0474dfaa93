"""The tracker's tuned numbers, each with its reason.

Times are seconds on the frames' own clock. Distances are in die widths and areas in die faces, unless the
name says pixels. What counts as a changed pixel is in vision/tray/thumbnail.py, which calibration uses too.
"""

# Frames
ACTIVE_STEP_S = 0.02  # more than 30 looks a second tell nothing new
HAND_STEP_S = 0.058  # while only a hand moves
IDLE_STEP_S = 0.09  # a hand can't come, throw and go between two such looks
WAKE_LEVELS = 22  # a change in a sparse sample of a still tray that is worth a full look
GAP_S = 0.45  # longer than a few dropped frames at 10 a second: the camera stalled
REPEAT_S = 0.13  # for so long, a picture that stops dead at speed is a camera repeating a frame

# Segmentation
USUAL_DICE_ACROSS = 13  # the picture's short side, until a die has been measured
STILL_S = 0.06  # two frames: a die that balances on an edge does not keep still for longer
CALM_S = 0.15
SHADE_S = 0.4  # mere shade counts as part of a thing for so long after it moved
LEAST_AREA = 0.12  # the pips and outline of a white die on white
LEAST_THICKNESS = 0.55  # what is thinner is a piece of a hand's outline
FLYING_AREA, FLYING_LENGTH = 0.6, 5.0  # the least area and the greatest length of a die in flight
HAND_AREA = 2.5  # anything this large that reaches in from the edge
HAND_AREA_INSIDE = 22  # or this large anywhere: five dice with their shadows are less
HAND_THICKNESS = 0.9  # what is thinner and lies still is a shadow's outline, or a wall that was moved
HAND_AREA_STILL = 15  # what is smaller and lies still is a glow or a sleeve
HAND_HOLD_S = 6.0  # what lies still for longer is furniture
SHADED_SHARE = 0.3  # of a blob's surroundings; with more, it is a piece of a hand or of its shadow
# An outline's strength in the frame over that in the model: of what has left, has come, or has surely come.
GHOST_OUTLINE, ARRIVED_OUTLINE, PLAIN_OUTLINE = 0.5, 0.8, 2.0
LARGE_SHARE = 0.03  # of the picture; the twitch of a resting hand moves less
CHANGED_SHARE = 0.3  # of a large blob; dice and their shadows change less of it
BESIDE_HAND_S = 0.12  # a still spot that is joined to a hand, as by its shadow, is read after this

# Detection
REGION_MARGIN = 0.8  # the reader needs to see round a die
SIZE_RATIO = 1.25  # read at a size that is further out, dice are missed
SIZE_GUESSES = (
    0.75,
    0.45,
)  # of a blob's thickness, which is that of a die with its sides and shadow, or of a heap
FORESHORTENED = 0.68  # a face this much smaller than the others is the side of a leaning die
LEAST_DIE_PX = 15
RESTLESS_S = 0.25  # flicker can keep a resting die "moving", so a long flight is read this often
SEARCH_EVERY_S = 2.0  # a search over all sizes costs ten reads
REREAD_SIZES = 1.0, 0.87, 1.12, 0.95  # a still picture read at one size gives one answer
REREADS_S = 0.08, 0.08, 0.08, 0.5, 1.0, 2.0, 4.0  # the later ones are for better light or focus
BEYOND_DOUBT = 0.98  # one read this confident, of a face that an earlier frame shows too, is enough
HEAP = 1.25  # dice this close may hide another from the reader

# Association
SAME_PLACE = 0.35
ONE_PLACE = 0.65  # two dice can't lie closer
SAME_FACE_MATCH = 0.75  # correlation of a face with itself in other light or focus
AT_REST_MATCH = 0.85  # and with itself a frame earlier
JUST_RESTED_MATCH = 0.92  # and in the frames after its first reading, which may have caught it on an edge
HAND_REACH = 1.2  # fingers this close may be holding the die
FLIGHT_SPEED = 30  # die widths a second, from one blob of a flight to the next
FLIGHT_REACH = 1.9  # from a flight's end; a die with its shadow, or one shaken by a knock, reaches less far
SPINNING_S = 0.4  # nothing but a die moves so long in one place with nothing attached
FORGET_S = 20.0  # dice that have been out of view for longer explain no new ones

# Decisions
NEAR = 1.5  # fingers turn or nudge a die within this
TIPPED = 1.05  # where a die comes to lie that has tipped onto its next face
STRUCK_REACH = 4.0  # a struck die seldom goes further
IN_HAND_S = 0.15  # picking up and dropping takes longer than this; sliding or tipping does not
FLIGHT_S = 0.5  # from a throw's first touch of the floor until its first die rests
TOGETHER_S = 0.8  # dice of one throw come to rest within this of each other, spinners aside
HAND_WAIT_S = 0.3  # a leaving hand may hide more dice, but the next may come 0.45 s after they rest
HELD_WAIT_S = 0.6  # fingers that hold a die tremble within this
SPIN_S = 6.0
LATE_DIE_S = 4.0  # time to fetch a die from the floor, or to notice one left in the hand

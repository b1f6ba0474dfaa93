"""The tracker's tuned numbers, each with its reason.

Times are seconds on the frames' own clock. Distances are in die widths and areas in die faces, unless the
name says pixels. What counts as a changed pixel is in vision/tray/thumbnail.py, which calibration uses too.
"""

# Frames. Pixels are the thumbnail's.
ACTIVE_STEP_S = 0.02  # more than 30 looks a second tell nothing new
HAND_STEP_S = 0.058  # while only a hand moves
IDLE_STEP_S = 0.09  # a hand can't come, throw and go between two such looks
ROUNDING_S = 0.01  # times that are closer are of one frame
SAMPLE_STEP_PX = 3  # a sparse sample of a still tray
WAKE_LEVELS = 22  # a change in that sample which is worth a look
BLACK_ROWS = 32  # enough to find the lit part of a picture
GAP_S = 0.45  # longer than a few dropped frames at 10 a second: the camera stalled
# A picture in which so much moved, and which then changes by less than noise this soon, is a repeated frame.
FAST_PX, REPEAT_TONES, REPEAT_S = 40, 0.03, 0.13
VIEWS_KEPT = 4  # of the tray between one visit of a hand and the next
JOLT_PX, JOLT = 100, 4  # motion that jumps by so much, and so many times over, may be the camera's
CALM_IMAGE_S = 4.0  # how often the picture of a still tray is renewed; each one kept costs a frame's memory
HISTORY_LENGTH = 150  # five seconds or more of change, in 4 MB

# Segmentation
USUAL_DICE_ACROSS = 13  # the picture's short side, until a die has been measured
STILL_S = 0.06  # two frames: a die that balances on an edge does not keep still for longer
CALM_S = 0.15
SHADE_S, SHADE_REACH_PX = 0.4, 3  # mere shade counts as part of a thing for so long and so far from a move
FAINT_HAND_S = 1.2  # wide shade with no outline may be a slow hand, until it has been still so long
JOINED = 0.2  # closes the gaps between a die's pips and its outline
LEAST_AREA = 0.12  # the pips and outline of a white die on white
LEAST_THICKNESS = 0.55  # what is thinner is a piece of a hand's outline
FLYING_AREA, FLYING_LENGTH = 0.6, 5.0  # the least area and the greatest length of a die in flight
HAND_AREA = 2.5  # anything this large that reaches in from the edge
HAND_AREA_INSIDE = 22  # or this large anywhere: five dice with their shadows are less
HAND_THICKNESS = 0.9  # what is thinner and lies still is a shadow's outline, or a wall that was moved
HAND_AREA_STILL = 15  # what is smaller and lies still is a glow or a sleeve
HAND_HOLD_S = 6.0  # what lies still for longer is furniture
SURROUND, SHADED_SHARE = 0.33, 0.3  # a blob with more shade this close round it is a piece of a hand
# An outline's strength in the frame over that in the model: of what has left, has come, or has surely come.
GHOST_OUTLINE, ARRIVED_OUTLINE, PLAIN_OUTLINE = 0.5, 0.8, 2.0
LARGE_SHARE = 0.03  # of the picture; the shadows of dice cover less
CHANGED_SHARE = 0.3  # of a large blob; dice and their shadows change less of it
BESIDE_HAND_S = 0.12  # a still spot that is joined to a hand, as by its shadow, is read after this

# Detection
REGION_MARGIN = 0.8  # the reader needs to see round a die
SIZE_RATIO = 1.25  # read at a size that is further out, dice are missed
SIZE_GUESSES = 0.75, 0.45  # of a blob's thickness, which is a die's with its sides and shadow, or a heap's
SIZE_GAIN = 0.25  # how far one reading moves the known size; dice look larger nearer the lens
FORESHORTENED = 0.68  # a face this much smaller than the others is the side of a leaning die
LEAST_DIE_PX, FEWEST_DICE_ACROSS = 15, 2.8  # the smallest and largest that a die can be
RESTLESS_S = 0.25  # flicker can keep a resting die "moving", so a long flight is read this often
SEARCH_EVERY_S = 2.0  # a search over all sizes costs ten reads
REREAD_SIZES = 1.0, 0.87, 1.12, 0.95  # a still picture read at one size gives one answer
QUICK_READS = len(REREAD_SIZES)  # a doubt that outlasts these is asked about
REREADS_S = 0.08, 0.08, 0.08, 0.5, 1.0, 2.0, 4.0  # the later ones are for better light or focus
MAJORITY = 0.75  # of a die's sure readings; a finger's edge can spoil one
LEANING_VOTES = 3  # sure readings that outvote one of a tilt, which the reader often misses
LANDING_REREADS = 2  # where something landed and no die was found, before that is asked about
BEYOND_DOUBT = 0.98  # one read this confident, of a face that an earlier frame shows too, is enough
HEAP = 1.25  # dice this close may hide another from the reader

# Association. Pixels are a template's, and a match is its correlation.
TEMPLATE_PX, TEMPLATE_WIDTH, TEMPLATE_BLUR_PX = 20, 1.1, 0.7  # a face with its outline, in any focus
SEARCH_PX, WIDE_SEARCH_PX = 3, 4  # how far the reader's centre strays, and with a hand-held camera
MIDDLE = 0.3  # from a die's centre; what shows there is on the die, and not beside it
EXACT_PLACE, SAME_PLACE, ROUGH_PLACE = 0.12, 0.35, 0.52  # a die unmoved, read again, and read in doubt
ONE_PLACE = 0.65  # two dice can't lie closer
SIDE_REACH = 0.8  # from the top of a die to the middle of its side, in a steep view
ROUGH_MATCH = 0.5  # a face with itself half hidden
SAME_FACE_MATCH = 0.75  # in other light or focus
AT_REST_MATCH = 0.85  # a frame earlier
JUST_RESTED_MATCH = 0.92  # in the frames after its first reading, which may have caught it on an edge
MISREAD_MATCH = 0.975  # with a sure reading of another value; a four and a five match nearly as well
PLAINLY_SAME = 0.5  # an association cost that another die seldom meets by chance
HAND_REACH = 1.2  # fingers this close may be holding the die
FLIGHT_SPEED = 30  # die widths a second, from one blob of a flight to the next
FLIGHT_REACH = 1.9  # from a flight's end; a die with its shadow, or one shaken by a knock, reaches less far
SPINNING_S, SPINNING_LINKS = 0.4, 5  # nothing but a die moves so long in one place with nothing attached
GONE_KEPT = 20  # tracks; all the dice of a turn, each moved once or twice

# Explanations. A cost is minus the log of how likely something is, next to a die that was thrown.
NEAR = 1.5  # fingers turn or nudge a die within this
# Of an old die that was struck, by how far it went, from 540 such dice in the soak's physics.
STRUCK_DISTANCES = 0.0, 0.5, 0.85, 1.2, 1.7, 2.3, 3.1, 4.2, 6.0, 12.0
STRUCK_SAME_FACE = -4.0, -4.0, -2.4, -1.8, -1.4, -0.4, 0.2, 1.7, 3.5, 6.0
# These are 0.5 less than measured: a die wrongly taken for its twin is worse than a question.
STRUCK_NEXT_FACE = 2.5, 2.0, 0.3, -0.2, 1.2, 2.5, 2.9, 4.0, 5.5, 7.5
STRUCK_OPPOSITE_FACE = 5.0, 5.0, 5.0, 4.0, 2.5, 1.5, 3.0, 4.0, 5.0, 8.0
# Three in four go straight on. That alone is kept under SURE_MARGIN, since cups and towers throw any way.
AHEAD_COSINE, AHEAD, ASIDE = 0.75, -1.3, 0.9
NOT_TAKEN = -2.5  # it left with no hand near, or too shortly before to have been picked up and thrown
QUICKEST_THROW_S = 0.9  # from a hand's reaching a die until it has been thrown and rests
AMID_S = 0.65  # no hand sets one die down so shortly before or after it throws others
DUE_STRUCK = 4.0  # it was to be picked up and thrown, so it hardly lay in the way
# Of a die that a hand moved: with its face up, to another face in place, and to another face anywhere.
CARRIED, TURNED, SHUFFLED = -1.0, 0.7, 1.5
DUE_CARRIED = 0.7  # more for a die that is to be thrown
DUE_SHUFFLED = 3.5  # more for a due die: put down elsewhere with another face, it has been dropped
UNMOVED = -1.0  # it lies exactly where it did, though its place seemed bare: a resting hand passed for floor
FLEW = 3.5  # a die that a hand moved seems to have tumbled
STILL_COVERED = 1.5  # it has left from under a hand that has yet to show its place
PERHAPS_PRINT = 3.0  # each: a die lies on what was never thrown, with others or after a roll, it was in doubt
OTHER_COLOUR, RELIT = 6.0, 3.0  # no lamp or shadow changes a die's hue, or its brightness so many times
# Of a reading being no die of the game: only suspected, where a die has just left, in doubt, or sure.
STRAY_SUSPECTED, STRAY_UNCOVERED, STRAY_DOUBTED, STRAY = -2.5, 3.5, 5.0, 8.0
TOO_FEW, TOO_MANY = 4.0, 5.0  # a die that comes late is commoner than one too many
ANY_COUNT = 0.5  # with a choice of counts, one that fits proves less
NOT_IN_HAND = 3.5  # and it needs a die that had been picked up for each one thrown
UNSEEN = 1.0  # no die of a throw was seen to tumble
HELD = 3.0  # nor to lie clear of the hand
NEVER_BARE = 1.5  # nor was the tray seen without the due dice
PAUSE = 1.5  # between the dice of one throw
DUE_LIE, DUE_HIDDEN = 7.0, 1.0  # for each die thrown while due dice still lie there, or may do
# By whether a die lies on the floor, far from all earlier dice, or beside the tray:
LANDED = {True: 0.0, None: 2.0, False: 4.0}
SET_DOWN = {True: 6.0, None: 2.5, False: 0.0}  # it is a spare die that the hand has brought back
SURE_MARGIN = 2.3  # ten to one: with a closer rival that scores otherwise, a throw is asked about
SILENT_MARGIN = 1.5  # and with a closer rival that is a roll, so is handling
CONTESTED, BEAM = 6, 10  # dice whose every combination is tried, and part assignments kept: a game's dice

# Waits
IN_HAND_S = 0.15  # picking up and dropping takes longer than this; sliding or tipping does not
FLIGHT_S = 0.5  # from a throw's first touch of the floor until its first die rests
TOGETHER_S = 0.8  # dice of one throw come to rest within this of each other, spinners aside
HAND_WAIT_S = 0.3  # a leaving hand may hide more dice, but the next may come 0.45 s after they rest
HELD_WAIT_S = 0.6  # fingers that hold a die tremble within this
HOVER_SHARE = 0.6  # of its greatest size in the picture; a smaller arm has drawn back from its dice
HOVER_S = 2.0  # a hand that threw has moved off its dice by then
SPIN_S = 6.0
LATE_DIE_S = 4.0  # time to fetch a die from the floor, or to notice one left in the hand

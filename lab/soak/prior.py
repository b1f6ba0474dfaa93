"""Where the fit of the tracker's costs starts from, and stays if the soak has nothing to say about a term.

These are rough estimates of minus the log of a likelihood. A term that is not named starts at zero.
"""

from vision.tracking.terms import Term

PRIOR = {
    Term.TOO_FEW: 3.25,
    Term.TOO_MANY: 5,
    Term.ANY_COUNT: 0.5,
    Term.NOT_IN_HAND: 3.5,
    Term.DUE_LIE: 6,
    Term.DUE_HIDDEN: 1,
    Term.NEVER_BARE: 1.5,
    Term.UNSEEN: 1,
    Term.HELD: 3,
    Term.PAUSE: 1.5,
    Term.FAR_OUT: 2,
    Term.OUTSIDE: 4,
    Term.LAID: 1,
    Term.LAID_TUMBLED: 3,
    Term.LAID_FINGERED: -1.5,
    Term.LAID_UNFINGERED: 1.5,
    Term.LAID_OUT_OF_STEP: 5,
    Term.LAID_ONE_STOP: 2,
    Term.LAID_IN_TURN: -3,
    Term.LAID_APART: -1,
    Term.LAID_SLOWLY: -1,
    Term.LAID_HURRIED: 3,
    Term.LAID_LATE: 1,
    Term.LAID_DEAD: -1.5,
    Term.SLID: -4,
    Term.SLID_FAR: 2.5,
    Term.TIPPED: -1,
    Term.TIPPED_TWICE: 1.5,
    Term.TIPPED_FAR: 3,
    Term.TIPPED_SHORT: 3,
    Term.TIPPED_ASKEW: 1,
    Term.ASTRAY: 2.5,
    Term.NOT_TAKEN: -2.5,
    Term.STRUCK_DUE: 4,
    Term.STRUCK_AFTER_GOING: 4,
    Term.STRUCK_BY_NOTHING: 1,
    Term.FLEW_UNTHROWN: 3,
    Term.CARRIED: -1,
    Term.CARRIED_DUE: 0.5,
    Term.TURNED: 0.7,
    Term.SHUFFLED: 1.5,
    Term.SHUFFLED_DUE: 3.5,
    Term.UNMOVED: -1,
    Term.HANDLED_FLEW: 4,
    Term.RETURNED: 6,
    Term.RETURNED_FAR_OUT: 2.5,
    Term.NEEDED: 4,
    Term.STILL_COVERED: 1.5,
    Term.OTHER_COLOUR: 6,
    Term.PERHAPS_PRINT: 3,
    Term.STRAY: 8,
    Term.STRAY_DOUBTED: 5,
    Term.STRAY_UNCOVERED: 6,
    Term.STRAY_SUSPECTED: -2.5,
    Term.STRAY_FLEW: 3.5,
}

DEVIATION = 1.5  # An estimate is likely to be off by this much.
# Real players do things that the soak's never do, so the terms that tell of those are held much closer.
FIRM_DEVIATION = 0.2
FIRM = {
    # They scoop dice into a cup and turn it over at once, which a free fit would take for handling.
    Term.NEVER_BARE,
    Term.LAID_ONE_STOP,
    Term.UNSEEN,
    Term.NOT_TAKEN,
    Term.STRUCK_DUE,
    Term.CARRIED,
    Term.CARRIED_DUE,
    Term.TURNED,
    Term.SHUFFLED,
    Term.SHUFFLED_DUE,
    Term.NEEDED,
    Term.HANDLED_FLEW,
    Term.RETURNED,
    Term.FLEW_UNTHROWN,
    # They fling dice sideways, and not only away from the arm.
    Term.ASTRAY,
    # Their trays seldom have print that reads as a sure die.
    Term.STRAY_UNCOVERED,
    # They own dice of several colours.
    Term.OTHER_COLOUR,
    # They throw the wrong dice, or too few.
    Term.TOO_FEW,
    Term.DUE_LIE,
    # They throw dice with logos, which the reader only suspects.
    Term.STRAY_SUSPECTED,
    Term.STRAY_FLEW,
}

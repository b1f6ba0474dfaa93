"""Stores a roll's picture at once."""


def save_picture(pictures, game_id, jpeg, questioned=False, notes=None):
    """Return its name, or None if it was not kept."""
    name = pictures.save_soon(game_id, lambda: jpeg, questioned, notes)
    return name if pictures.load(name) else None

"""The roll-off for who starts: one die each, and those tied for highest roll again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RollOff:
    seats: tuple[int, ...]  # still in it
    values: tuple[int, ...] = ()  # rolled so far, in the order of `seats`

    @property
    def seat(self) -> int:
        """Who rolls next or, once it is decided, who starts."""
        return self.seats[len(self.values)]

    @property
    def decided(self) -> bool:
        return len(self.seats) == 1

    def after(self, value: int) -> "RollOff":
        values = (*self.values, value)
        if len(values) < len(self.seats):
            return RollOff(self.seats, values)
        return RollOff(
            tuple(seat for seat, own in zip(self.seats, values, strict=True) if own == max(values))
        )

"""The roll-off for who starts: one die each, and those tied for highest roll again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RollOff:
    seats: tuple[int, ...]  # Those who are still in it.
    values: tuple[int, ...] = ()  # What they have rolled so far, in the order of `seats`.

    @property
    def seat(self) -> int:
        """Who rolls next or, once it is decided, who starts."""
        return self.seats[len(self.values)]

    @property
    def decided(self) -> bool:
        return len(self.seats) == 1

    def after(self, value: int) -> "RollOff":
        return RollOff(self.seats, (*self.values, value))._settled()

    def joined_by(self, seat: int) -> "RollOff":
        return RollOff((*self.seats, seat), self.values)

    def without(self, seat: int) -> "RollOff":
        values = (value for other, value in zip(self.seats, self.values, strict=False) if other != seat)
        return RollOff(tuple(other for other in self.seats if other != seat), tuple(values))._settled()

    def _settled(self) -> "RollOff":
        if len(self.values) < len(self.seats):
            return self
        best = max(self.values)
        return RollOff(tuple(seat for seat, own in zip(self.seats, self.values, strict=True) if own == best))

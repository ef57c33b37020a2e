"""How every benchmark prints: each figure beside its target."""


class Figures:
    def __init__(self, title):
        self.missed = 0
        print(f"\n{title}", flush=True)

    def at_most(self, name, value, target, unit="", detail=""):
        self._line(name, value, unit, f"at most {target:g}{unit}", value <= target, detail)

    def at_least(self, name, value, target, unit="", detail=""):
        self._line(name, value, unit, f"at least {target:g}{unit}", value >= target, detail)

    def note(self, name, value, unit="", detail=""):
        """A figure that has no target."""
        self._line(name, value, unit, "", True, detail)

    @property
    def exit_status(self):
        return 1 if self.missed else 0

    def _line(self, name, value, unit, target, met, detail):
        self.missed += not met
        mark = "" if not target else "ok" if met else "MISS"
        print(f"  {mark:<4} {name:<62} {f'{round(value, 2):g}{unit}':>9}  {target:<16} {detail}".rstrip(), flush=True)

"""Playing one trial's stimuli, and knowing which of them have been heard."""

from collections.abc import Sequence

from workbench.audio.player import Player
from workbench.audio.track import Track

HEARD_SECONDS = 0.4
SHORTEST_LOOP_SECONDS = 0.5


class Audition:
    """With `whole`, a stimulus plays once and counts as heard only if none of it was skipped."""

    def __init__(self, player: Player, tracks: Sequence[Track], whole: bool = False) -> None:
        self.player, self._tracks, self.whole = player, tracks, whole
        self.rate, self.frames = tracks[0].rate, tracks[0].frames
        self.current: int | None = None  # the stimulus chosen last
        self.position = 0
        self.region = (0, self.frames)
        self.looping = not whole
        self.playing = False
        self._heard_frames = [0] * len(tracks)

    def heard(self, index: int) -> bool:
        return self._heard_frames[index] >= (self.frames if self.whole else HEARD_SECONDS * self.rate)

    def poll(self) -> None:
        """Catch up with the player; at least once in each round of the loop."""
        if not self.playing or self.current is None:
            return
        self.playing, position = self.player.playing, self.player.position
        step = position - self.position
        self._heard_frames[self.current] += step if step >= 0 else step + self.region[1] - self.region[0]
        self.position = position

    def choose(self, index: int) -> None:
        """Go on with that stimulus. Choosing the one that plays dips just as any other switch does."""
        self.poll()
        self.current = index
        if self.playing:
            self.player.switch(self._tracks[index])
        else:
            self._play()

    def toggle(self) -> None:
        self.poll()
        if self.playing:
            self.pause()
        else:
            self.choose(self.current or 0)

    def pause(self) -> None:
        self.player.pause()
        self.poll()

    def seek(self, frame: int) -> None:
        self.poll()
        if not self.region[0] <= frame < self.region[1]:
            self.region = (0, self.frames)
        self.position = frame
        self._follow()

    def set_region(self, start: int, stop: int) -> None:
        """Loop that stretch, widened if it is too short."""
        self.poll()
        length = min(max(stop - start, round(SHORTEST_LOOP_SECONDS * self.rate)), self.frames)
        start = max(0, min(start, self.frames - length))
        self.region, self.looping = (start, start + length), True
        self._follow()

    def set_looping(self, looping: bool) -> None:
        self.poll()
        self.looping = looping
        self._follow()

    def _follow(self) -> None:
        if self.playing:
            self._play()

    def _play(self) -> None:
        start, stop = self.region
        if not start <= self.position < stop:
            self.position = start
        self.player.play(
            self._tracks[self.current or 0], self.position, stop, start if self.looping else None
        )
        self.playing, self.position = True, self.player.position

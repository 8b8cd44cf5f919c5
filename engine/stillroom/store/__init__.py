"""Everything that outlives a call, in one SQLite file. Every method raises StoreError if that file fails."""

from pathlib import Path

from stillroom.evaluator.facts import Settings
from stillroom.store.database import Database
from stillroom.store.histories import Histories
from stillroom.store.originals import Originals
from stillroom.store.sessions import Sessions
from stillroom.store.statistics import Statistics


class Store:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.database = Database(folder / "store.sqlite", settings["store"])
        self.sessions = Sessions(self.database)
        self.originals = Originals(self.database)
        self.histories = Histories(self.database)
        self.statistics = Statistics(self.database)

"""Small JSON values that belong to a session and go when it is evicted."""

import json
from typing import Any

from stillroom.store.database import Database
from stillroom.store.space import make_room, touch


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, session: str, key: str) -> Any:
        rows = self._database.read("SELECT value FROM state WHERE session = ? AND key = ?", (session, key))
        return json.loads(rows[0][0]) if rows else None

    def set(self, session: str, key: str, value: Any) -> None:
        encoded = json.dumps(value)
        with self._database.writing() as connection:
            touch(connection, session)
            make_room(self._database, connection, len(encoded))
            connection.execute("REPLACE INTO state VALUES (?, ?, ?)", (session, key, encoded))

    def touch(self, session: str) -> None:
        """Marks the session as live."""
        with self._database.writing() as connection:
            touch(connection, session)

"""The tables, as lists of migrations. Version n is the result of the first n; only append.

Paths are BLOBs, because a file name need not be valid text. A photo's id is derived from its
picture, so it is the same in all three databases, after a restore and in any other library.
"""

from typing import NamedTuple


class Migration(NamedTuple):
    name: str
    script: str


# What people decided. Small, checked at every start, and backed up.
LIBRARY = (
    Migration(
        "first tables",
        """
        CREATE TABLE profiles (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            folded_name TEXT NOT NULL UNIQUE
        );
        CREATE TABLE collections (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL
        );
        CREATE TABLE roots (
            collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
            path BLOB NOT NULL,
            PRIMARY KEY (collection_id, path)
        ) WITHOUT ROWID;
        CREATE TABLE contents (
            sha256 BLOB PRIMARY KEY,
            photo_id INTEGER NOT NULL
        ) WITHOUT ROWID;

        CREATE TABLE actions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
            collection_id INTEGER REFERENCES collections ON DELETE SET NULL,
            label TEXT NOT NULL,
            ends_review INTEGER NOT NULL,
            made REAL NOT NULL,
            state TEXT NOT NULL CHECK (state IN ('done', 'undone', 'abandoned', 'automatic'))
        );
        CREATE INDEX actions_by_state ON actions (profile_id, state);
        CREATE TABLE revisions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            action_id INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
            cause TEXT NOT NULL CHECK (cause IN ('do', 'undo', 'redo')),
            photo_id INTEGER NOT NULL,
            field TEXT NOT NULL,
            value,
            previous,
            suggested INTEGER
        );
        CREATE INDEX revisions_by_action ON revisions (action_id);
        CREATE TRIGGER revisions_are_append_only BEFORE UPDATE ON revisions
        BEGIN SELECT RAISE(ABORT, 'revisions are append-only'); END;
        -- The last revision of each field, so that reading never replays the log.
        CREATE TABLE marks (
            profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
            field TEXT NOT NULL,
            photo_id INTEGER NOT NULL,
            value,
            PRIMARY KEY (profile_id, field, photo_id)
        ) WITHOUT ROWID;

        CREATE TABLE selections (
            profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
            collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
            amount TEXT NOT NULL,
            suggested BLOB NOT NULL,
            ranking BLOB NOT NULL,
            PRIMARY KEY (profile_id, collection_id)
        );
        CREATE TABLE tastes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            content BLOB NOT NULL
        );
        CREATE TABLE openings (
            profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
            photo_id INTEGER NOT NULL,
            opened REAL NOT NULL
        );
        CREATE TABLE exports (
            profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
            collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
            destination BLOB NOT NULL,
            finished REAL NOT NULL,
            PRIMARY KEY (profile_id, collection_id, destination)
        );
        CREATE TABLE preferences (
            profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
            key TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (profile_id, key)
        );
        """,
    ),
)

# What scans found. Large, and a rescan rebuilds it for every original that can be reached.
INDEX = (
    Migration(
        "first tables",
        """
        CREATE TABLE folders (
            path BLOB PRIMARY KEY,
            signature BLOB
        ) WITHOUT ROWID;
        CREATE TABLE files (
            path BLOB NOT NULL UNIQUE,
            folder BLOB NOT NULL,
            signature BLOB NOT NULL,
            photo_id INTEGER NOT NULL,
            sha256 BLOB NOT NULL,
            size INTEGER NOT NULL,
            mtime_ns INTEGER NOT NULL,
            companions TEXT NOT NULL,
            width INTEGER NOT NULL,
            height INTEGER NOT NULL,
            taken INTEGER,
            utc_offset INTEGER,
            lat REAL,
            lon REAL,
            camera TEXT,
            lens TEXT,
            exposure_time REAL,
            aperture REAL,
            iso INTEGER,
            focal_length REAL,
            exposure_bias REAL,
            rating INTEGER,
            pick INTEGER,
            caption TEXT,
            keywords TEXT NOT NULL,
            offline INTEGER NOT NULL DEFAULT 0,
            -- The length of a root that a scan from above does not reach, such as an export
            -- that was added by hand. The file is no part of collections with a shorter root.
            fence INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX files_offline ON files (path) WHERE offline;
        CREATE INDEX files_by_folder ON files (folder);
        CREATE INDEX files_by_photo ON files (photo_id);
        CREATE TABLE skipped (
            path BLOB PRIMARY KEY,
            folder BLOB NOT NULL,
            reason TEXT NOT NULL,
            -- Set when the fault is in the file: it is left alone until it changes.
            signature BLOB
        ) WITHOUT ROWID;
        CREATE INDEX skipped_by_folder ON skipped (folder);
        CREATE TABLE analyses (
            photo_id INTEGER NOT NULL UNIQUE,
            encoder TEXT NOT NULL,
            faces TEXT,
            perceptual_hash BLOB NOT NULL,
            quality BLOB NOT NULL,
            embedding BLOB NOT NULL,
            style BLOB NOT NULL
        );
        CREATE INDEX analyses_by_encoder ON analyses (encoder);
        CREATE INDEX analyses_without_faces ON analyses (photo_id) WHERE faces IS NULL;
        CREATE TABLE generation (value INTEGER NOT NULL);
        INSERT INTO generation VALUES (random());
        """,
    ),
)

THUMBNAILS = (
    Migration(
        "first tables",
        "CREATE TABLE thumbnails (photo_id INTEGER NOT NULL UNIQUE, jpeg BLOB NOT NULL);",
    ),
)

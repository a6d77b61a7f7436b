PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE studies (
    id INTEGER PRIMARY KEY,
    space TEXT NOT NULL,
    instance TEXT NOT NULL,
    gpu TEXT NOT NULL,
    key TEXT NOT NULL,
    variants_when_finished INTEGER NOT NULL DEFAULT 0,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')));
INSERT INTO studies VALUES(1,'recovery','','h100_80gb_hbm3','71e6e6e537519ef0bf7769f63d147be6',2,'2027-01-02T08:26:54Z');
CREATE TABLE trials (
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    parameters TEXT NOT NULL,
    size TEXT NOT NULL,
    status TEXT NOT NULL,
    cause TEXT NOT NULL,
    failed_at TEXT,
    time_us REAL NOT NULL,
    error_us REAL NOT NULL,
    samples INTEGER NOT NULL,
    disturbed INTEGER NOT NULL,
    registers INTEGER,
    spill_bytes INTEGER,
    shared_bytes INTEGER,
    seconds REAL NOT NULL,
    PRIMARY KEY (study, parameters, size)) WITHOUT ROWID;
INSERT INTO trials VALUES(1,'{"variant":0}','{}','ok','',NULL,6.942307661609867786,0.05382564574713922384,260,0,10,0,0,0.076231711999999993145);
INSERT INTO trials VALUES(1,'{"variant":1}','{}','crash','an illegal memory access was encountered',NULL,0.0,0.0,0,0,10,0,0,0.31095137600000000155);
CREATE TABLE nights (
    space TEXT NOT NULL,
    instance TEXT NOT NULL,
    gpu TEXT NOT NULL,
    finished TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    size TEXT NOT NULL,
    parameters TEXT NOT NULL,
    time_us REAL NOT NULL);
INSERT INTO nights VALUES('recovery','','h100_80gb_hbm3','2027-01-02T08:26:55Z','{}','{"variant":0}',6.942307661609867786);
COMMIT;
PRAGMA user_version = 1;

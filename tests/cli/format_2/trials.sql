PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE nights (
    space TEXT NOT NULL,
    instance TEXT NOT NULL,
    gpu TEXT NOT NULL,
    finished TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    size TEXT NOT NULL,
    parameters TEXT NOT NULL,
    time_us REAL NOT NULL);
INSERT INTO "nights" VALUES('space','','scripted_gpu','2027-01-04T14:55:24Z','{"n":4096}','{"tile":2}',10.0);
CREATE TABLE studies (
    id INTEGER PRIMARY KEY,
    space TEXT NOT NULL,
    instance TEXT NOT NULL,
    gpu TEXT NOT NULL,
    key TEXT NOT NULL,
    variants_when_finished INTEGER NOT NULL DEFAULT 0,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')));
INSERT INTO "studies" VALUES(1,'space','','scripted_gpu','f0c1b8257d8cf324d0445c712e303fb7',3,'2027-01-04T14:55:24Z');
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
    seconds REAL NOT NULL, compiler TEXT NOT NULL DEFAULT 'nvrtc', compiler_gap REAL NOT NULL DEFAULT 0, extra_files TEXT,
    PRIMARY KEY (study, parameters, size)) WITHOUT ROWID;
INSERT INTO "trials" VALUES(1,'{"tile":1}','{"n":4096}','ok','',NULL,20.0,0.0,20,0,8,0,0,0.007848104,'nvcc',0.0,NULL);
INSERT INTO "trials" VALUES(1,'{"tile":2}','{"n":4096}','ok','',NULL,10.0,0.0,52,0,8,0,0,0.030096871,'nvcc',0.0,NULL);
INSERT INTO "trials" VALUES(1,'{"tile":3}','{"n":4096}','compile_error','kernel.cuh(2): error: static assertion failed',NULL,0.0,0.0,0,0,NULL,NULL,NULL,0.039503386,'nvcc',0.0,NULL);
COMMIT;

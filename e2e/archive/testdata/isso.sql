CREATE TABLE threads (id INTEGER PRIMARY KEY, uri VARCHAR(256) UNIQUE, title VARCHAR(256));
CREATE TABLE comments (
    tid REFERENCES threads(id), id INTEGER PRIMARY KEY, parent INTEGER, created FLOAT NOT NULL, modified FLOAT, mode INTEGER,
    remote_addr VARCHAR, text VARCHAR, author VARCHAR, email VARCHAR, website VARCHAR, likes INTEGER DEFAULT 0, voters BLOB NOT NULL
);
INSERT INTO threads VALUES (1, '/knots/', 'Knots & hitches'), (2, '/quiet/', NULL);
INSERT INTO comments VALUES
    (1, 1, NULL, 1600000000.25, 1600000100, 1, '192.0.2.7', 'A *bowline*:' || char(13, 10, 13, 10) || '- loop', 'Maël', 'mael@mail.example', 'https://mael.example/', 3, x'00'),
    (1, 2, NULL, 1600100000, NULL, 4, '192.0.2.7', '', NULL, 'gone@mail.example', NULL, 0, x'00'),
    (1, 3, 2, 1600200000, NULL, 1, '192.0.2.7', 'See <a href="https://rope.example/">this</a>, not `<b>`', NULL, NULL, NULL, 0, x'00'),
    (1, 4, 1, 1600300000, NULL, 2, '192.0.2.7', 'Waiting', 'Maël', 'other@mail.example', NULL, 0, x'00'),
    (9, 5, NULL, 1600400000, NULL, 1, '192.0.2.7', 'Lost', 'Uma', NULL, NULL, 0, x'00');

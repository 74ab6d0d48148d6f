CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, squad TEXT, joined_on TEXT);
INSERT INTO members VALUES
    (1, 'Amara Okoye', 'senior', '2017-04-08'), (2, 'Bastian Roth', 'senior', '2014-09-20'),
    (3, 'Carmen Vidal', 'novice', '2025-10-04'), (4, 'Dmitri Lang', 'junior', '2023-05-17'),
    (5, 'Elsa Nyberg', 'senior', '2019-03-02'), (6, 'Farid Haddad', 'novice', '2026-01-10'),
    (7, 'Greta Maier', 'junior', '2024-06-12'), (8, 'Hugo Perrin', 'senior', '2021-08-28'),
    (9, 'Imogen Shaw', 'novice', '2025-11-15'), (10, 'Jonas Berg', 'senior', '2016-02-06'),
    (11, 'Keiko Mori', 'novice', '2026-02-21'), (12, 'Luca Ferri', 'senior', '2022-07-09'),
    (13, 'Maeve Doyle', 'junior', '2025-04-23'), (14, 'Nils Aker', 'senior', '2020-10-31');

CREATE TABLE boats (id INTEGER PRIMARY KEY, name TEXT, seats INTEGER, year_built INTEGER, value_euros INTEGER);
INSERT INTO boats VALUES
    (1, 'Otter', 1, 2019, 5200), (2, 'Curlew', 2, 2012, 6900), (3, 'Pike', 4, 2021, 14600),
    (4, 'Dipper', 1, 2006, 1800), (5, 'Osprey', 8, 2016, 23500), (6, 'Grayling', 4, 2010, 8300),
    (7, 'Teal', 2, 2023, 11400);

CREATE TABLE outings (
    id INTEGER PRIMARY KEY, boat_id INTEGER REFERENCES boats(id), member_id INTEGER REFERENCES members(id),
    day TEXT, km INTEGER);
INSERT INTO outings VALUES
    (1, 3, 1, '2026-04-04', 12), (2, 1, 5, '2026-04-07', 9), (3, 5, 2, '2026-04-18', 16),
    (4, 2, 8, '2026-04-25', 11), (5, 3, 10, '2026-05-02', 14), (6, 6, 3, '2026-05-09', 6),
    (7, 7, 12, '2026-05-12', 23), (8, 1, 5, '2026-05-19', 13), (9, 5, 2, '2026-05-26', 18),
    (10, 3, 14, '2026-06-02', 17), (11, 6, 9, '2026-06-06', 7), (12, 4, 4, '2026-06-10', 5),
    (13, 2, 1, '2026-06-16', 10), (14, 1, 5, '2026-06-23', 15), (15, 7, 8, '2026-06-30', 8);

CREATE TABLE repairs (id INTEGER PRIMARY KEY, boat_id INTEGER REFERENCES boats(id), fault TEXT, cost_euros REAL);
INSERT INTO repairs VALUES
    (1, 5, 'cracked rudder', 340), (2, 2, 'worn seat wheels', 58.5), (3, 6, 'hole in the bow', 725),
    (4, 5, 'bent rigger', 196), (5, 4, 'loose footplate', 43);

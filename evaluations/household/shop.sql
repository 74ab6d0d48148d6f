CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price REAL, stock INTEGER);
INSERT INTO products VALUES
    (1, 'Kettle', 'kitchen', 34.5, 26), (2, 'Toaster', 'kitchen', 42, 0), (3, 'Blender', 'kitchen', 79, 14),
    (4, 'Lantern', 'outdoor', 23, 58), (5, 'Hammock', 'outdoor', 64, 9), (6, 'Tent', 'outdoor', 189, 7),
    (7, 'Stapler', 'office', 8.25, 131), (8, 'Whiteboard', 'office', 56, 12), (9, 'Shredder', 'office', 97, 19);

CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
INSERT INTO customers VALUES
    (1, 'Alder Books', 'Leeds'), (2, 'Birch Bakery', 'Ghent'), (3, 'Cedar Clinic', 'Porto'),
    (4, 'Elm Studio', 'Leeds'), (5, 'Fir Hostel', 'Graz'), (6, 'Hazel Garage', 'Turku');

CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers(id), product_id INTEGER REFERENCES products(id),
    quantity INTEGER, ordered_on TEXT);
INSERT INTO orders VALUES
    (101, 1, 7, 15, '2025-01-14'), (102, 2, 1, 4, '2025-01-29'), (103, 5, 4, 22, '2025-02-03'),
    (104, 3, 9, 2, '2025-02-17'), (105, 5, 5, 6, '2025-03-08'), (106, 4, 8, 3, '2025-03-21'),
    (107, 2, 3, 5, '2025-04-02'), (108, 6, 4, 8, '2025-04-19'), (109, 5, 6, 3, '2025-05-11'),
    (110, 1, 1, 1, '2025-05-27'), (111, 3, 7, 40, '2025-06-06'), (112, 5, 1, 7, '2025-06-23'),
    (113, 4, 2, 2, '2025-07-15');

"""The columns of each kind of table: reviews, cities, venues, orders and events."""

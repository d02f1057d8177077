"""Class lists, as course sites export them and as teachers type them."""

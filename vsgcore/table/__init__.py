"""The papers' ideas on real tables: virtual rows for any model, and how to test them."""

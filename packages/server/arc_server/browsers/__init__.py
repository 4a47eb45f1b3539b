"""The back ends, behind `Browser` (base.py) and `TabDriver` (driver.py)."""

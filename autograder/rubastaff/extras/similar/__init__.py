"""`ruba similar`: which hand-ins share more that is rare than honest work usually does."""

"""Our models as a competent user would write them in each other tool."""

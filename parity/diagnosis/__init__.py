"""Why a port differs: recompute the method in other ways until one gives the port's numbers."""

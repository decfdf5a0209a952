"""The inbox, and the page on which an action or a proposal is reviewed and decided."""

"""Works out the contents of a published reference, independently of any markup."""

"""What a published reference holds, with no markup."""

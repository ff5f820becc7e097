"""What an admin runs now and then: the doctor, backups and erasure."""

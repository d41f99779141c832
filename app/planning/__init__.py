"""What a study will find, before anyone is paid: predicted results, power, recovery and better orders."""

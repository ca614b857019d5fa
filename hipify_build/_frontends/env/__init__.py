"""hipify-env: run a build that has never heard of us, with a stand-in toolkit."""

"""What strategies and analyses share: a question as a network, flows, paths and subtours."""

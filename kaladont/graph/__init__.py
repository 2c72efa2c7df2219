"""The multigraph: edges with weights and groups, a question, and Euler. It knows no words."""

"""The preflop solver: charts for two to nine seats, for chips or for prizes."""

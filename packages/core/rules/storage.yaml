# Sizes of what the kit keeps and reads for itself.

configBytes: 262144

# The oldest segment is deleted when a new one would pass the count.
journal:
  segmentBytes: 4000000
  segments: 25
  # Within one entry, a longer text keeps its two ends and a longer list its start.
  textLength: 8000
  listLength: 100

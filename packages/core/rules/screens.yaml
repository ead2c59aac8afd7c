# How to read an agent's terminal interface, with the `pane.screen` of its file in agents/.
#
# Patterns are regular expressions, tried on one row at a time. Agents indent what a model or a
# user wrote, so a pattern that is anchored to the left edge cannot be imitated by their text.

# Signs and chrome are also tried on a row joined to those that it wraps onto, up to a blank row or
# one that starts with a mark of its own.
passage: { maxRows: 12, start: '^ *[⎿└↳]|^[^\w\s] ' }

# Rows under the input box. With more than this, the box is a leftover and not the live one.
maxFooterRows: 16

records:
  Entry: {tag: string, count: long}

streams:
  posts: {postId: string, text: string, ts: timestamp}
  tags: {tag: string, postId: string, ts: timestamp}
  clock: {ts: timestamp}
  # Each of these is a whole list, which replaces the sender's last one. `until` ends its window.
  candidates: {task: int, until: timestamp, top: list<Entry>}
  rankings: {until: timestamp, top: list<Entry>}

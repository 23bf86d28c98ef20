// What a program's run leaves for the Python side: lines of JSON, appended to the file that GLASSCORE_RECORD names.
//
// Each line is one write, made as things happen, so a crash loses nothing and several processes can share the file.
// Every line has "event" and "process" (a string, unique to the process). Readers skip events that they do not know.
//
//   {"event": "start", "process": P, "schema": 1, "soc": "Ascend910B1"}
//   {"event": "launch", "process": P, "id": 0, "count": 1,
//    "launch": {"kernel": "add_custom", "block_dim": 8, "auto_sync": true}}
//   {"event": "finding", "process": P, "id": 0, "finding": {as Finding::Json() gives it, with its "count"}}
//   {"event": "end", "process": P}
//
// A later line with the same event, process and id replaces the earlier one: that is how a count grows. A repeated
// thing is written again only when its count has doubled, and at the end. The first 1000 launches have a line each;
// later ones share a line, with "count" and the first one's figures, for each kernel and block count.
//
// "launch" gains "estimated_us" and "pipes_us" from the timing model; pass its fields through. A crash of the host
// code is a finding with the code "crash". Its locations, like those of ACL calls, are code addresses; for a crash
// they are the call stack, innermost first. "end" is missing if the process was killed or left through _exit. The
// runtime never changes the exit status of a program that ends by itself.
#pragma once

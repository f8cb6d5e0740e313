version: 1
description: Meetings, calls and chats. Also masks whoever stands in a speaker's position; timecodes and markup stay.
speakers: true
cues: [стенограмма, расшифровка встречи, расшифровка звонка, расшифровка записи, транскрипт, спикер, участники,
  запись встречи, повестка, transcript, speaker, attendees]

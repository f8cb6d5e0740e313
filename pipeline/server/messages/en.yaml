title: hide personal data
other: {code: ru, name: Русский}
sections: Sections
tabs: {desk: Mask a document, review: Review RED}
local: Masking runs on this computer
private: keep private
busy: Working…
close: Close
copied: Copied ✓
shortened: Only the beginning is shown. The whole text is copied.
masked_as: "In doubt, so masked as {}"
more_places: "Places not shown: {}."
source:
  title: Original
  placeholder: Paste the text here, or drop a file (Word, Excel, PDF, a scan, an e-mail).
  drop: Drop the file to mask it
  mask: Mask
  choose: Choose a file
  limit: The limit is {} MB. Put a larger file in the RED folder.
  example: Example
  check: Read it through, since a name can be missed. Select anything that should be hidden too.
  edit: Edit the text
  another: Another document
  hide_selection: Hide the selection
mask:
  title: Masked text
  for_model: for the model
  placeholder: The same text will appear here, with labels such as [PERSON_1] in place of names, phones and account details.
  found: What was hidden
  nothing_found: No personal data was found
  left_out: {picture: Pictures were left out., object: Embedded objects were left out.}
  copy_text: Copy
  save: Download
  partial: Some places were withheld
  quarantined: This document did not pass the check
  hide: Hide it
  keep: It is harmless
ask:
  demo: Or try the offline demo model. It is not an AI, and nothing is sent anywhere.
  model: Or ask {} from here. The masked text and the masked question are sent to Anthropic.
  placeholder: Your question
  send: Ask
  cut_off: The model stopped before the end of its answer.
  sent: What the model received
answer:
  title: Answer
  placeholder: Paste the model's answer here, with its labels.
  restore: Restore the names
  restored: With the real values
  unknown: "Unknown labels: {}. The model invented them, or they come from another tab or key."
  copy_text: Copy the answer
options:
  title: Options
  preset: Kind of document
  always_hide: Always hide (one phrase a line)
  never_hide: Never hide (one phrase a line)
  audit: Also have a local model check the text (needs Ollama; slow)
mapping:
  note: The key that restores the names lives only in this tab.
  save: Save the key
  load: Open a key
  restart: Start over
  confirm: Without the present key, answers to the texts masked so far cannot be restored. Go on?
statuses: {held: need attention, quarantined: in quarantine, partial: published in part, green: published in full}
review:
  locked: This part shows originals
  locked_why: Open the link that `pii-mask serve` printed when it started, or paste the token from it here.
  token: Token
  unlock: Open
  by_status: Files by status
  files: Files
  status: {quarantined: in quarantine, partial: published in part, green: published}
  waiting: "Files that wait in RED: {}. Process them with: pii-mask run"
  watched: "Files that are about to be processed: {}."
  exposed: "Files whose earlier copies showed a value learned later, and may already have been sent: {}"
  always_hide: Always hide
  never_hide: Never hide
  retry: Retry
  release: Release
  doubts: "Doubts that were masked: {}. Their files come first among the published."
  release_hint: Publishes the doubtful places as they are. What was found stays masked.
  release_unseen: This file has more doubtful places than are shown. Publish them all?
  all_clear: Nothing needs attention. All the files are in GREEN.
  none: No file has this status.
  empty: "No file has been processed yet. Put documents in RED and run: pii-mask run"
  pages: Pages
  previous: Previous
  next: Next
  restore: Restore an answer
  restore_hint: A model's answer about files from GREEN
  rebuilt: "Files rebuilt: {}."
  done:
    always-hide: These words are now always hidden.
    never-hide: These words are now never hidden.
    undo: The correction was taken back.
    merge: The two now share one label.
    retry: The file was tried again.
    release: The file was released.
people:
  title: People
  search: Find a name or a label
  same: Perhaps the same person
  merge: Merge
  merge_ticked: Merge the two ticked
  more: "Not shown: {}. Search for them."
  none: Nobody was found.
corrections: {title: Your corrections, words: A word or a phrase, undo: Undo}
presets:
  auto: Choose automatically
  default: Letter or note
  transcript: Meeting transcript
  resume: Resume
  accounting: Accounting document
  official: Official document
types:
  PERSON: Person
  ORG: Organisation
  PHONE: Phone
  EMAIL: E-mail
  TG: Account name
  URL: Link
  ADDRESS: Address
  DOB: Date of birth
  INN: INN
  OGRN: OGRN
  KPP: KPP
  SNILS: SNILS
  PASSPORT: Passport
  DOC: Document
  CARD: Card number
  ACCOUNT: Bank account
  IBAN: IBAN
  VAT: VAT number
  UID: Identifier
  IP: IP address
  LOC: Place
  doubt: In doubt
  marker: Withheld or unknown
# A hold and a place are in English already. These speak of the page's buttons instead of the policy.
holds:
  doubt: [this looks like personal data, Decide whether to hide these words.]
  too_many_doubts: [too much of the text is in doubt, Decide on the places below.]
places: {}
refusals:
  failed: That did not work.
  offline: The server does not answer. Start `pii-mask serve` again; this tab keeps its key.
  too_large: That is too large.
  invalid: The request was not understood.
  empty: Paste a text or choose a file first.
  bad_mapping: The key cannot be read.
  unauthorized: The token is wrong. It changes at each start of the server.
  blocked: Nothing was sent, because the policy forbids this kind of data.
  withheld: Nothing was sent, because the question did not pass the check. Put it another way.
  auditor_unavailable: The local model could not check the text.
  model_failed: The model gave no answer.
  rate_limited: The model is busy. Try again in a minute.
  no_words: Type a word or a phrase first.
  not_two: Tick exactly two.
  changed: The file has changed since it was shown. Retry it and look again.
  timeout: That took too long.
  memory: That needed too much memory.
  cannot: That cannot be done.

version: 1
description: Resumes. Masks employers even without a legal form; skills and job titles stay.
organisations: employers
cues: [резюме, cv, опыт работы, желаемая должность, навыки, образование, обо мне, о себе, знание языков, достижения,
  обязанности, по настоящее время, занятость, места работы, трудовая деятельность, work experience,
  professional experience, employment, education, skills, curriculum vitae, resume]

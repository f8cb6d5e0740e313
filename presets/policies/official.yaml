version: 1
description: >-
  Acts, orders, contracts and registers. Masks the parties. State bodies,
  defined terms and the numbers of orders and registers stay.
organisations: legal_form
cues: [приказываю, настоящий акт, настоящего акта, настоящий договор, настоящего договора, именуем, действующего на основании,
  действующей на основании, реестр, утверждаю, акт приема, доверенность, постановляет, исх., вх., подписи сторон,
  техническое задание, регламент, федерального закона, настоящих требований, заказчик, исполнитель]

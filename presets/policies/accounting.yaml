version: 1
description: >-
  Invoices, ledgers and statements. Masks requisites. Brands in item lists stay, and so do sums.
organisations: legal_form
cues: [счет на оплату, счет-фактура, накладная, ведомость, выписка, авансовый отчет, акт сверки, платежное поручение,
  спецификация, контрагент, назначение платежа, дебет, кредит, сальдо, ндс, итого, кол-во, ед. изм, бик, к оплате,
  начислено, артикул, номенклатура, цена, сумма, invoice]

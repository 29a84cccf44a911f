\set ON_ERROR_STOP on
\d
\d+
\d customers
\d+ customers
\d datasets.orders
\d "Price List"
\d+ "Price List"
\d every_type
\d+ every_type
\d datasets.*
\d accounts
\d+ purchases
\d purchases_pkey
\dt
\dt+
\dt *.*ord*
\dv
\dm
\di
\ds
\dE
\dP
\dn
\dn+
\l
\l+ shop
\du
\du+
\df
\df+ datasets.*
\df split_part
\df pg_catalog.date_tr*
\da sum
\do ->>
\dT
\dT+ pg_catalog.int4
\dT timestamp*
\dD
\dp
\dp customers
\ddp
\dd
\drds
\dy
\des
\dRp
\dX
\dconfig DateStyle

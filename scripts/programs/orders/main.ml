type order = { customer : string; region : int; quantity : int; price : int }

let takings orders region =
  orders
  |> List.filter (fun order -> order.region = region)
  |> List.map (fun order -> order.quantity * order.price)
  |> List.filter (fun amount -> amount > 500)
  |> List.fold_left (fun sum amount -> sum + amount - 50) 0

let restocked order =
  { order with quantity = (if order.quantity < 20 then order.quantity + 1 else 1) }

let rec trade orders days sum =
  if days = 0 then sum
  else
    let orders = List.map restocked orders in
    trade orders (days - 1) (sum + takings orders (days mod 4))

let order each =
  let customer = "customer " ^ string_of_int each in
  { customer; region = each mod 4; quantity = each mod 13; price = 100 + each mod 97 }

let () =
  let orders = List.init 5000 (fun index -> order (index + 1)) in
  Printf.printf "%d\n" (trade orders (int_of_string Sys.argv.(1)) 0)

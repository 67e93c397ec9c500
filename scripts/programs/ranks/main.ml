let pages = 5000

let sources =
  Array.init pages (fun index ->
      let page = index + 1 in
      List.init ((page mod 9) + 1) (fun each -> ((page * page) + 1) * (each + 1) mod pages))

let () =
  let degrees = Array.make pages 0 in
  Array.iter (List.iter (fun link -> degrees.(link) <- degrees.(link) + 1)) sources;
  let ranks = ref (Array.make pages 1.) in
  for _ = 1 to int_of_string Sys.argv.(1) do
    let shares = Array.map2 (fun rank degree -> rank /. float degree) !ranks degrees in
    let inflow = List.fold_left (fun sum each -> sum +. shares.(each)) 0. in
    ranks := Array.map (fun links -> 0.15 +. (0.85 *. inflow links)) sources
  done;
  let weighed = Array.mapi (fun page rank -> float (page + 1) *. rank) !ranks in
  Printf.printf "%.0f\n" (floor (Array.fold_left ( +. ) 0. weighed))
